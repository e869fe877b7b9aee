/** The machines of a cluster. */
@NullMarked
package dev.candor.model.node;

import org.jspecify.annotations.NullMarked;
