"""The coupled loop: sources propose, the integrator promotes."""
