def pull():
    pass
