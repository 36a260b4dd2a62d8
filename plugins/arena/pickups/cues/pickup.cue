form ring
colour #7fe39a
radius 36
milliseconds 400
