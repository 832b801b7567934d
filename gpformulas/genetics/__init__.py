"""Arrays in, arrays out. Kernels know no files and print nothing."""

#: At 1 a record has no residual, and a singular G no inverse.
HIGHEST_H2 = 0.9999
