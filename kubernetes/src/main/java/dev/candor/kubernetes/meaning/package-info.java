/** What Kubernetes' objects mean in Candor's words. Nothing here does I/O. */
@NullMarked
package dev.candor.kubernetes.meaning;

import org.jspecify.annotations.NullMarked;
