"""The share of repeat meetings in tournaments of every size: `python -m tests.bench.draws`."""

from tests.support.draws import judge

if __name__ == "__main__":
    shares, spread = judge(range(6, 201))  # four or five play only the final
    assert shares["undrawn"] > 10 * shares["all"]
    print({name: f"{share:.2%}" for name, share in shares.items()}, f"mean spread {spread:.1f}")
