"""Download every host, so that the tests need no network."""

import sys

from .download import DownloadError, download
from .hosts import HOSTS

try:
    for host in HOSTS:
        print(f"{host}: {download(host)}")
except DownloadError as error:
    sys.exit(str(error))
