/** Nodes that are set aside for a period. */
@NullMarked
package dev.candor.model.window;

import org.jspecify.annotations.NullMarked;
