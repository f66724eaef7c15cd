ssh -o StrictHostKeyChecking=no -i /nonexistent/key nouser@192.0.2.30 id
