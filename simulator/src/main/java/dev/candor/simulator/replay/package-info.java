/** Plays a cluster's own history again, as it was or with a change. */
@NullMarked
package dev.candor.simulator.replay;

import org.jspecify.annotations.NullMarked;
