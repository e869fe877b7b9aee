package dev.candor.model.pod;

import dev.candor.model.job.WaitReason;

/** Why a pod may go nowhere at present, whatever room there is. */
public record Block(WaitReason reason, String message) {}
