/** Schedules the pods of a Kubernetes cluster. */
@NullMarked
package dev.candor.kubernetes;

import org.jspecify.annotations.NullMarked;
