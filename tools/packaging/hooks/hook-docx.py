"""python-docx starts each document and footer from a template in its own folder."""

from PyInstaller.utils.hooks import collect_data_files

datas = collect_data_files("docx", includes=["templates/*.docx", "templates/*.xml"])
# It finds a footer's template by way of `parts/..`, so that folder must exist too.
module_collection_mode = {"docx.parts": "pyz+py"}
