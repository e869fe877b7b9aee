/** The cluster's configuration: queues, pools, placement and preemption. */
@NullMarked
package dev.candor.model.config;

import org.jspecify.annotations.NullMarked;
