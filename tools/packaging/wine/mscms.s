# Stands in for Windows' colour library, of which Wine lacks a function that Qt calls.
# Each function that Qt imports reports failure, and Qt goes on without a colour profile.

.macro returns_zero name
    .text
    .globl \name
\name:
    xor %eax, %eax
    ret
.endm

returns_zero CloseColorProfile
returns_zero GetColorProfileFromHandle
returns_zero OpenColorProfileW
returns_zero WcsCreateIccProfile
