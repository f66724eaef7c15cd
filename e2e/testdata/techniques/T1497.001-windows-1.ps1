if ((gwmi Win32_ComputerSystem).Model -match 'VirtualBox|VMware') { 'virtual'; exit }
