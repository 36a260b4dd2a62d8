form disc
colour #fff2c9
radius 11
milliseconds 160
