from tests.wire import allow_only_loopback

allow_only_loopback()
