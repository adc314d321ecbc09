"""What the conformance tests compare framescore with, and how they drive it."""
