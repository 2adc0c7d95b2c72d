"""The application, one sub-package a job."""
