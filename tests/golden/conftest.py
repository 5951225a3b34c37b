def pytest_addoption(parser):
    parser.addoption(
        "--update-goldens",
        action="store_true",
        help="rewrite each sample's .expected file instead of comparing with it",
    )
