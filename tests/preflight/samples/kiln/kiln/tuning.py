import sensors


def tune(config):
    if config.shelves > 1:
        config.fan = False
    if sensors.is_windy():
        config.vents = 1
