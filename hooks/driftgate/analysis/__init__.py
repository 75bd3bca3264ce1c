"""What follows from the things that the tools load. The rules turn it into findings."""
