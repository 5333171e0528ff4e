"""What the host knows of each sensor. A module here describes one by defining `SENSOR`.

`description.py` says what a description holds, and `accelerometer.py` and `microphone.py` what
all sensors of one kind share.
"""

import pkgutil
from importlib import import_module

from .description import Description

_MODULES = [import_module(f"{__name__}.{one.name}") for one in pkgutil.iter_modules(__path__)]
_FOUND: list[Description] = [module.SENSOR for module in _MODULES if hasattr(module, "SENSOR")]
# Accelerometers sort before microphones, since the first sensor sets a blank model's hop.
_FOUND.sort(key=lambda sensor: (sensor.kind, sensor.rank, sensor.name))
SENSORS = {sensor.name: sensor for sensor in _FOUND}  # The preferred sensors come first.
