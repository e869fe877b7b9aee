/** What the scheduler knows of Kubernetes' pods. */
@NullMarked
package dev.candor.model.pod;

import org.jspecify.annotations.NullMarked;
