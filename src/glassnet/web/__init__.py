"""The pages, their drawings and the frame socket."""
