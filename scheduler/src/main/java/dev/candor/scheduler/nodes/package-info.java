/** The nodes, their pools, and how much of a given demand they can take. */
@NullMarked
package dev.candor.scheduler.nodes;

import org.jspecify.annotations.NullMarked;
