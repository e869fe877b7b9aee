/** Keeps the scheduler and the API server in step. */
@NullMarked
package dev.candor.kubernetes.mirror;

import org.jspecify.annotations.NullMarked;
