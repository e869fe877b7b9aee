/** The commands that show and steer nodes and queues. */
@NullMarked
package dev.candor.cli.cluster;

import org.jspecify.annotations.NullMarked;
