/** Figures and targets, as a table or as JSON. */
@NullMarked
package dev.candor.bench.report;

import org.jspecify.annotations.NullMarked;
