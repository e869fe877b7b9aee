/** The command that runs the benchmarks. Each has a package of its own. */
@NullMarked
package dev.candor.bench;

import org.jspecify.annotations.NullMarked;
