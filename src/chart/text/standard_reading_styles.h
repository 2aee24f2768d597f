/* The ways in which charts are read, each with its sentences for the key. */
#pragma once

#include "chart/reading_style.h"

extern const ReadingStyle straightedge_style, back_to_back_style, grid_style, points_style;
