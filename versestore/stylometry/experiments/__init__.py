"""The experiments of the two publications, as general tools."""
