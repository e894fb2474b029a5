"""Reading subtitles: SRT, WebVTT, ASS, and a video's text tracks."""
