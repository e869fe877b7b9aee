package dev.candor.model.job;

/** Why a pod may go nowhere at present, whatever room there is. */
public record Block(WaitReason reason, String message) {}
