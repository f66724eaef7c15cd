net1 user nouser_demo * /ADD
