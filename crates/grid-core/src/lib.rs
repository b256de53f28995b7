//! Input, positions, grids and search for online-judge problems.
