form ring
colour #ff7a6b
radius 54
milliseconds 500
