/** Which cores each attempt runs on. */
@NullMarked
package dev.candor.agent.cores;

import org.jspecify.annotations.NullMarked;
