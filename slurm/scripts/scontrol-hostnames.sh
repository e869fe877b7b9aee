#!/bin/bash
# Lists of hosts are expanded and folded.
scontrol show hostnames 'gpu[08-10,12],login,r[1-2]n[1-2]'
SLURM_JOB_NODELIST='n[2-3]' SLURM_NODELIST='n[2-3]' scontrol show hostname
scontrol show hostlist n1,n2,n3,n5,gpu09,gpu10
