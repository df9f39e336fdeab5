"""What any program needs: errors, files, processes, progress and display."""
