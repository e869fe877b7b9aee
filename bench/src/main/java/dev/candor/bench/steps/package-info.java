/** How quick steps are, and what a long stream costs. */
@NullMarked
package dev.candor.bench.steps;

import org.jspecify.annotations.NullMarked;
