def sow():
    pass
