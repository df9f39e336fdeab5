"""The taggers. They name no language: each reads its rules and models from the language's folder."""
