"""The process around postfx: plug-ins, optional packages and interrupts."""
