/** What Kubernetes asks of a pod's place, as plain data that the scheduler can judge. */
@NullMarked
package dev.candor.model.pod;

import org.jspecify.annotations.NullMarked;
