"""Which of a file's tags go along to its output. It loads no codec, since PIL images in memory use it too."""
