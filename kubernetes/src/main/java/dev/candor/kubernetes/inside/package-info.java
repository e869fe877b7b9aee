/** Reaching into the pod of a submitted task: its signals and steps. */
@NullMarked
package dev.candor.kubernetes.inside;

import org.jspecify.annotations.NullMarked;
