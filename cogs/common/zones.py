"""The time zones that are offered first: a city for each clock that many people keep."""

_BY_REGION = {
    "europe": """
        Europe/Belgrade Europe/Berlin Europe/London Europe/Lisbon Europe/Athens Europe/Moscow Atlantic/Azores
        Atlantic/Cape_Verde Africa/Casablanca Africa/Lagos Africa/Cairo Africa/Johannesburg Africa/Nairobi UTC
    """,
    "americas": """
        America/New_York America/Chicago America/Denver America/Phoenix America/Los_Angeles America/Anchorage
        Pacific/Honolulu America/Halifax America/St_Johns America/Nuuk America/Mexico_City America/Bogota
        America/Caracas America/Santiago America/Sao_Paulo
    """,
    "asia": """
        Asia/Riyadh Asia/Tehran Asia/Dubai Asia/Kabul Asia/Karachi Asia/Kolkata Asia/Kathmandu Asia/Dhaka Asia/Yangon
        Asia/Bangkok Asia/Shanghai Asia/Tokyo Australia/Perth Australia/Darwin Australia/Adelaide Australia/Brisbane
        Australia/Sydney Pacific/Noumea Pacific/Fiji Pacific/Auckland Pacific/Apia
    """,
}
ZONES = {region: names.split() for region, names in _BY_REGION.items()}
