"""A workbook that scores rows by formulas alone, with functions that Excel 2016, WPS and LibreOffice share."""
