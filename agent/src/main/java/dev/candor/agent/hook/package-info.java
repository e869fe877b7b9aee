/** What surrounds an attempt, one concern to a hook. */
@NullMarked
package dev.candor.agent.hook;

import org.jspecify.annotations.NullMarked;
