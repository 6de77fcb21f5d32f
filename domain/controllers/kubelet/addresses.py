"""The addresses of pods."""

_FIRST_SUBNET, _SUBNETS, _HOSTS = 244 * 256, 12 * 256, 254


def pod_address(number: int) -> str:
    """They count up from 10.244.0.1, and come round again after 10.255.255.254."""
    subnet, host = divmod(number % (_SUBNETS * _HOSTS), _HOSTS)
    return "10.{}.{}.{}".format(*divmod(_FIRST_SUBNET + subnet, 256), host + 1)
