/** How much of a GPU cluster the default placement can fill. */
@NullMarked
package dev.candor.bench.packing;

import org.jspecify.annotations.NullMarked;
